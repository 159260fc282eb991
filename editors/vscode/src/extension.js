// Starts the language server, and ties the commands to questml's own.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { contributes } = require("../package.json");
const { findProgram } = require("./finding.js");
const { PreviewPanel } = require("./preview.js");
const { runInTerminal } = require("./running.js");

const LANGUAGES = contributes.languages.flatMap(({ id }) =>
  ["file", "untitled"].map((scheme) => ({ language: id, scheme })),
);
const HOW_TO_GET_IT =
  'To get questml, run "pip install ." in a clone of its repository. If you have it, give its full path in the setting questml.path.';

/** @typedef {{program: string, client: LanguageClient}} Server */
/** @type {Promise<Server | undefined>} */
let server = Promise.resolve(undefined);
/** @type {InstanceType<typeof PreviewPanel> | undefined} */
let preview;
/** @type {vscode.Terminal | undefined} */
let terminal;

/** @returns {Promise<Server | undefined>} */
async function startServer() {
  const setting = vscode.workspace.getConfiguration("questml").get("path", "").trim();
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const program = findProgram(
    setting,
    folders.map((each) => each.uri.fsPath),
  );
  if (!program) {
    offerHelp(setting ? `There is no program at "${setting}".` : "The program questml was not found.");
    return undefined;
  }
  const options = { documentSelector: LANGUAGES, initializationOptions: { codeLenses: true } };
  const client = new LanguageClient("questml", "questml", { command: program, args: ["lsp"] }, options);
  try {
    await client.start();
    return { program, client };
  } catch {
    offerHelp(`"${program} lsp" did not start; it may be too old.`);
    return undefined;
  }
}

/** @param {string} cause */
async function offerHelp(cause) {
  const answer = await vscode.window.showErrorMessage(`${cause} ${HOW_TO_GET_IT}`, "Open the setting", "Try again");
  if (answer === "Open the setting") vscode.commands.executeCommand("workbench.action.openSettings", "questml.path");
  if (answer === "Try again") restart();
}

function restart() {
  server = deactivate().then(startServer, startServer);
  return server;
}

/** @param {vscode.TextDocument} document */
const isOurs = (document) => vscode.languages.match(LANGUAGES, document) > 0;

/**
 * The quest that is being edited. Its files are saved first, as the commands read them.
 * @param {vscode.Uri} [uri]
 */
async function savedQuest(uri) {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  const file = uri ?? editors.find((each) => each && isOurs(each.document))?.document.uri;
  if (file?.scheme !== "file") {
    vscode.window.showErrorMessage(file ? "Save this quest to a file first." : "Open a quest first.");
    return undefined;
  }
  const running = (await server) ?? (await restart());
  if (!running) return undefined;
  /** @type {(uri: vscode.Uri) => Promise<string>} */
  const firstFile = (uri) => running.client.sendRequest("questml/firstFile", { uri: uri.toString() });
  const quest = await firstFile(file);
  for (const each of vscode.workspace.textDocuments.filter((each) => each.isDirty && isOurs(each))) {
    if ((await firstFile(each.uri)) !== quest) continue;
    if (!(await each.save())) return undefined;
  }
  return { program: running.program, quest };
}

/** @param {vscode.Uri} [uri] */
async function showPreview(uri) {
  const found = await savedQuest(uri);
  if (!found) return undefined;
  if (preview?.isOpen && preview.quest === found.quest) {
    preview.reveal();
  } else {
    preview?.dispose();
    preview = new PreviewPanel(found.program, found.quest);
  }
  return preview;
}

/**
 * A code lens gives all four arguments. Without them, it is the cursor's line.
 * @param {unknown} [_quest]
 * @param {unknown} [_target]
 * @param {string} [file]
 * @param {number} [line]
 */
async function playFromHere(_quest, _target, file, line) {
  const editor = vscode.window.activeTextEditor;
  const uri = file && editor?.document.isUntitled !== true ? vscode.Uri.file(file) : editor?.document.uri;
  const from = line ?? (editor?.selection.active.line ?? 0) + 1;
  const panel = await showPreview(uri);
  if (uri) panel?.send({ type: "playFrom", file: uri.fsPath, line: from });
}

/** @param {string} command */
async function run(command) {
  const found = await savedQuest();
  if (!found) return;
  terminal?.dispose();
  terminal = runInTerminal(found.program, command, found.quest);
}

/** @param {vscode.TextEditorSelectionChangeEvent} event */
function followCursor({ textEditor }) {
  const { document, selection } = textEditor;
  if (textEditor !== vscode.window.activeTextEditor || !isOurs(document)) return;
  preview?.send({ type: "cursor", file: document.uri.fsPath, line: selection.active.line + 1 });
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const commands = {
    preview: showPreview,
    playFromHere,
    test: () => run("test"),
    verify: () => run("verify"),
    publish: () => run("publish"),
    restart: () => void restart(),
  };
  context.subscriptions.push(
    ...Object.entries(commands).map(([name, command]) => vscode.commands.registerCommand(`questml.${name}`, command)),
    vscode.window.onDidChangeTextEditorSelection(followCursor),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("questml.path") && restart()),
  );
  restart();
}

async function deactivate() {
  preview?.dispose();
  terminal?.dispose();
  await (await server)?.client.dispose();
}

module.exports = { activate, deactivate };
