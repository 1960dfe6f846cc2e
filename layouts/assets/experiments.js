// Plotly draws an answer's chart out of sight, in the light theme and at a fixed size, and saves it.
isgen.saveFigure = async (picture) => {
  if (picture) await Plotly.downloadImage(picture.figure, picture.options);
};
