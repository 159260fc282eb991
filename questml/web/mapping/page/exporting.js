// The whole map as an SVG or PNG file, like the one that svg.py writes.

/** @import { Journey } from "./story.js" */
import { byId, element, SVG, shape } from "./dom.js";
import { marker } from "./reader_lines.js";
import { story } from "./story.js";

const KEY_LINE = 22;
// What the canvas of every browser can hold, phones included.
const MOST_PIXELS = 16_000_000;
const LONGEST_SIDE = 16_000;

/** @param {[number, Journey][]} shown */
function picture(shown) {
  const { width, left, top } = story.sheet;
  const bottom = top + story.height;
  const height = bottom + KEY_LINE * (shown.length + 1);
  const layers = [...byId("world").children].map((layer) => layer.cloneNode(true));
  const key = shown.map(([reader, { name }], row) =>
    shape("g", { class: "key", transform: `translate(28 ${bottom + KEY_LINE * row})` }, [
      marker(reader, [8, 0], 1.2),
      shape("text", { x: 24, y: 4.5 }, [name.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd")]),
    ]),
  );
  const body = shape("g", {}, [shape("g", { transform: `translate(${left} ${top})` }, layers), ...key]);
  const opening = `<svg xmlns="${SVG}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`;
  const file = new Blob([opening, story.sheet.heading, new XMLSerializer().serializeToString(body), "</svg>"], {
    type: "image/svg+xml",
  });
  return { file, width, height };
}

/** @param {Blob} file @param {string} extension */
function download(file, extension) {
  const href = URL.createObjectURL(file);
  element("a", { href, download: `${story.name}-map.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {[number, Journey][]} shown */
export function saveSvg(shown) {
  download(picture(shown).file, "svg");
}

/** @param {[number, Journey][]} shown */
export async function savePng(shown) {
  const { file, width, height } = picture(shown);
  const image = new Image();
  image.src = URL.createObjectURL(file);
  await image.decode();
  const scale = Math.min(2, Math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height));
  const sheet = Object.assign(document.createElement("canvas"), {
    width: Math.ceil(width * scale),
    height: Math.ceil(height * scale),
  });
  sheet.getContext("2d")?.drawImage(image, 0, 0, sheet.width, sheet.height);
  URL.revokeObjectURL(image.src);
  sheet.toBlob((png) =>
    png ? download(png, "png") : alert("This browser cannot make so large a PNG. Save it as SVG."),
  );
}
