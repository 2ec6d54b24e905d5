// An explorer's frames are its slide's fragments. So the key that moves on also moves the slider,
// from a clicker or from the speaker's window alike.
function followFragments() {
  const explorer = Reveal.getCurrentSlide().querySelector(".explorer");
  if (explorer) showFrame(explorer, explorer.querySelectorAll(".step.visible").length);
}

for (const slider of document.querySelectorAll(".explorer input")) {
  slider.addEventListener("input", () => Reveal.navigateFragment(slider.valueAsNumber - 1));
  slider.addEventListener("pointerup", () => slider.blur()); // give the keys back to the deck
}

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 4,
  center: false,
  display: "flex",
  controls: false,
  hash: true,
  navigationMode: "linear",
  scrollActivationWidth: null,
  slideNumber: "c/t",
  transition: "none",
  pdfSeparateFragments: false,
  plugins: [RevealNotes],
});
for (const event of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"]) {
  Reveal.on(event, followFragments);
}
