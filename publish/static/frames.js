// Play back an explorer's recorded frames. templates/parts.html has the markup.
function showFrame(explorer, index) {
  const frame = explorer.querySelector("template").content.children[index];
  const slider = explorer.querySelector("input");
  slider.value = index;
  slider.setAttribute("aria-valuetext", frame.dataset.reading);
  explorer.querySelector("output").textContent = frame.dataset.reading;
  explorer.querySelector(".finding").textContent = frame.alt;
  Object.assign(explorer.querySelector("img"), { src: frame.src, alt: frame.alt });
}

document.addEventListener("DOMContentLoaded", () => {
  for (const explorer of document.querySelectorAll(".explorer")) {
    const slider = explorer.querySelector("input");
    slider.addEventListener("input", () => showFrame(explorer, slider.valueAsNumber));
    showFrame(explorer, slider.valueAsNumber);
  }
});
