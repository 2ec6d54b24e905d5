"""A transparent sheet over a picture that tells Python where the pointer is dragged."""

import anywidget
import traitlets


class Pointer(anywidget.AnyWidget):
    """`drag` is [number of the drag, x₀, y₀, x, y], in shares of the picture from bottom left."""

    drag = traitlets.List([0, 0.0, 0.0, 0.0, 0.0]).tag(sync=True)

    _esm = """
    function render({ model, el }) {
      el.classList.add("mdsteach-pointer");
      Object.assign(el.style, { position: "absolute", inset: 0, margin: 0 });
      Object.assign(el.style, { cursor: "grab", touchAction: "none" });
      const where = (event) => {
        const box = el.getBoundingClientRect();
        return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
      };
      let start = null;
      el.onpointerdown = (event) => {
        if (event.button !== 0) return;
        event.preventDefault();
        el.setPointerCapture(event.pointerId);
        start = [model.get("drag")[0] + 1, ...where(event)];
      };
      el.onpointermove = (event) => {
        if (!start) return;
        model.set("drag", [...start, ...where(event)]);
        model.save_changes();
      };
      el.onlostpointercapture = () => { start = null; };
    }
    export default { render };
    """
