// The side panel, which holds the page of `questml preview` in a frame.

const { randomUUID } = require("node:crypto");
const path = require("node:path");
const readline = require("node:readline");
const vscode = require("vscode");
const { start } = require("./running.js");

/** @typedef {{type: "cursor" | "playFrom" | "open", file: string, line: number}} LineMessage Lines count from 1. */

class PreviewPanel {
  #panel;
  #server;
  /** @type {Promise<unknown>} */
  #loaded;
  isOpen = true;

  /**
   * @param {string} program
   * @param {string} quest
   */
  constructor(program, quest) {
    this.quest = quest;
    this.#server = start(program, ["preview", "--no-open", "--json", "--embed"], quest);
    this.#panel = vscode.window.createWebviewPanel(
      "questml.preview",
      `Preview of ${path.basename(quest)}`,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] },
    );
    this.#panel.onDidDispose(() => {
      this.isOpen = false;
      this.#server.kill();
    });
    this.#loaded = new Promise((resolve) => {
      this.#panel.webview.onDidReceiveMessage((message) => {
        if (message.type === "loaded") resolve(undefined);
        else if (message.type === "open") this.#open(message);
      });
    });
    let complaint = "";
    this.#server.stderr.on("data", (text) => {
      complaint += text;
    });
    this.#server.on("error", (error) => this.#fail(error.message));
    this.#server.on("close", () => this.#fail(complaint));
    readline.createInterface(this.#server.stdout).once("line", (line) => {
      this.#show(line).catch((error) => this.#fail(error.message));
    });
  }

  /** @param {LineMessage} message */
  async send(message) {
    await this.#loaded;
    if (this.isOpen) this.#panel.webview.postMessage(message);
  }

  reveal() {
    this.#panel.reveal(undefined, true);
  }

  dispose() {
    this.#panel.dispose();
  }

  /** @param {string} cause */
  #fail(cause) {
    if (!this.isOpen) return;
    this.dispose();
    vscode.window.showErrorMessage(`The preview has stopped. ${cause}`);
  }

  /** @param {string} line The first that the server prints. */
  async #show(line) {
    const { origin, pathname } = new URL(JSON.parse(line).url);
    // In a remote window, this forwards the port. An editor in a browser puts a path of its own in place of ours.
    const address = new URL((await vscode.env.asExternalUri(vscode.Uri.parse(origin))).toString(true));
    address.pathname = address.pathname.replace(/\/?$/, pathname);
    if (this.isOpen) this.#panel.webview.html = framing(address);
  }

  /** @param {LineMessage} message */
  async #open({ file, line }) {
    const uri = vscode.Uri.file(file);
    const editors = vscode.window.visibleTextEditors;
    const editor = editors.find((each) => each.document.uri.fsPath === uri.fsPath) ?? editors[0];
    const selection = new vscode.Range(line - 1, 0, line - 1, 0);
    await vscode.window.showTextDocument(uri, { viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One, selection });
  }
}

/**
 * A page that only passes messages between the extension and the frame.
 * @param {URL} address
 */
function framing(address) {
  const nonce = randomUUID();
  const policy = `default-src 'none'; frame-src ${address.origin}; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'`;
  return `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="${policy}">
<style nonce="${nonce}">iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0; }</style>
<iframe title="Preview" src="${address.href}"></iframe>
<script nonce="${nonce}">
  const editor = acquireVsCodeApi();
  const frame = document.querySelector("iframe");
  frame.addEventListener("load", () => editor.postMessage({ type: "loaded" }));
  addEventListener("message", ({ source, origin, data }) => {
    if (source === frame.contentWindow) editor.postMessage(data);
    else if (origin === window.origin) frame.contentWindow.postMessage(data, "${address.origin}");
  });
</script>`;
}

module.exports = { PreviewPanel };
