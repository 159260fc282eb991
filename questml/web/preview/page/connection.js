// The line to the server. After a reload or a break, the game goes on by the way that this tab last had.

/** @import { PageMessage, PlayedTurn, ServerMessage, Way } from "./messages.js" */

const RETRY_MS = 1500;
/** @type {WebSocket | undefined} */
let socket;

/** @param {PageMessage} message */
export function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** It is kept with this tab's entry in the browser's history. @param {PlayedTurn[]} turns */
export function rememberWay(turns) {
  /** @type {Way} */
  const way = {
    moves: turns.slice(1).map(({ number, typed }) => `${number} ${typed}`),
    rolls: turns.flatMap(({ rolls }) => rolls.map((roll) => roll[2])),
  };
  try {
    history.replaceState(way, "");
  } catch {
    // Safari refuses more than a hundred changes in a row; the next one catches up.
  }
}

/** @type {(receive: (message: ServerMessage) => void) => void} */
export function connect(receive) {
  socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.addEventListener("open", () => {
    receive({ type: "status", text: "", busy: false });
    send({ type: "hello", way: history.state ?? undefined });
  });
  socket.addEventListener("message", ({ data }) => receive(JSON.parse(data)));
  socket.addEventListener("close", () => {
    receive({ type: "status", text: "The preview has stopped. Start it again with questml preview.", busy: false });
    setTimeout(() => connect(receive), RETRY_MS);
  });
}
