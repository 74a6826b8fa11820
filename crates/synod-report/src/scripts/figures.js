
// A saved picture has so many pixels for each of the drawing's, and no longer side than browsers allow.
const PNG_SCALE = 3;
const PNG_LONGEST_SIDE = 8000;
const SAVED_ROW_WIDTH = 1200;

// The figure as it stands, with its pieces in rows, as the text of an SVG file.
function savedDrawing(figure) {
  const pieces = all(figure, ".usual > svg");
  const whole = document.createElementNS(pieces[0].namespaceURI, "svg");
  let [x, y, width, height] = [0, 0, 0, 0];
  for (const piece of pieces) {
    const size = piece.viewBox.baseVal;
    if (x > 0 && x + size.width > SAVED_ROW_WIDTH) [x, y] = [0, height];
    const copy = whole.appendChild(piece.cloneNode(true));
    all(copy, '.edge[display="none"]').forEach((edge) => edge.remove());
    all(copy, ".dimmed").forEach((part) => part.setAttribute("opacity", 0.13));
    copy.setAttribute("x", x);
    copy.setAttribute("y", y);
    x += size.width;
    [width, height] = [Math.max(width, x), Math.max(height, y + size.height)];
  }
  Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` }).forEach((entry) => whole.setAttribute(...entry));
  return { width, height, text: new XMLSerializer().serializeToString(whole) };
}

function saveSvg(figure) {
  saveFile(`${figure.id}.svg`, new Blob([savedDrawing(figure).text], { type: "image/svg+xml" }));
}

async function savePng(figure) {
  const { width, height, text } = savedDrawing(figure);
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, PNG_LONGEST_SIDE / Math.max(width, height));
  const canvas = make("canvas", { width: scale * width, height: scale * height });
  const context = canvas.getContext("2d");
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => saveFile(`${figure.id}.png`, blob));
}

for (const figure of all(document, "figure")) {
  const title = figure.querySelector("figcaption b").textContent.replace(". ", "");
  const tools = make("p", { className: "tools" },
    button("Save SVG", `Save SVG of ${title}`, () => saveSvg(figure)),
    button("Save PNG", `Save PNG of ${title}`, () => savePng(figure)));
  figure.querySelector("figcaption").append(tools);
}
