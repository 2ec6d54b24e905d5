window.MathJax = {
  options: {
    enableMenu: false, // its entries would load parts of MathJax that the site does not carry
    ignoreHtmlClass: "mathjax_ignore|cell_output|output",
  },
};
