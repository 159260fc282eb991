// The sentence under the pointer lights up, and a click hands it on. The scene's elements stay as readers get them.

/** @param {MouseEvent} event @returns {Range | undefined} */
function sentenceAt({ target, clientX, clientY }) {
  if (!(target instanceof Element) || target.closest("a[href], button, .choice, .field")) return;
  const block = target.closest(":is(article, dialog.screen) :is(p, td, th, caption, div, .block)");
  if (!block) return;
  /** @type {[node: Node, start: number][]} */
  const pieces = [];
  let text = "";
  const walker = document.createTreeWalker(block);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node instanceof Text) pieces.push([node, text.length]);
    text += node instanceof Text ? node.data : /^(BR|P|DIV)$/.test(node.nodeName) ? "\n" : "";
  }
  /** @param {number} offset @returns {[Node, number]} */
  const position = (offset) => {
    const [node, start] = pieces.findLast((piece) => piece[1] <= offset) ?? pieces[0];
    return [node, Math.max(0, Math.min(offset - start, node.textContent?.length ?? 0))];
  };
  for (const { segment, index } of new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(text)) {
    if (!segment.trim()) continue;
    const range = new Range();
    range.setStart(...position(index));
    range.setEnd(...position(index + segment.trimEnd().length));
    const isUnder = (/** @type {DOMRect} */ box) =>
      box.left <= clientX && clientX <= box.right && box.top - 4 <= clientY && clientY <= box.bottom + 4;
    if ([...range.getClientRects()].some(isUnder)) return range;
  }
}

/** @param {(sentence: string) => void} onClick */
export function watchSentences(onClick) {
  /** @param {Range} [range] */
  const light = (range) => CSS.highlights?.set("sentence", range ? new Highlight(range) : new Highlight());
  addEventListener("mousemove", (event) => light(sentenceAt(event)));
  document.documentElement.addEventListener("mouseleave", () => light());
  addEventListener("click", (event) => {
    const range = sentenceAt(event);
    if (range && getSelection()?.isCollapsed) onClick(range.toString());
  });
}
