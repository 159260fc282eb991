// Runs questml on a quest. No shell or task is used, as both would read meaning into a file's name.

const { spawn } = require("node:child_process");
const path = require("node:path");
const vscode = require("vscode");

/**
 * @param {string} program
 * @param {string[]} command
 * @param {string} quest
 */
function start(program, command, quest) {
  const child = spawn(program, [...command, "--", path.basename(quest)], {
    cwd: path.dirname(quest),
    env: { ...process.env, PYTHONIOENCODING: "utf-8", PYTHONUNBUFFERED: "1" },
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  child.stdout.setEncoding("utf8");
  child.stderr.setEncoding("utf8");
  return child;
}

/**
 * The terminal stays open afterwards. Ctrl-C stops the command.
 * @param {string} program
 * @param {string} command
 * @param {string} quest
 */
function runInTerminal(program, command, quest) {
  /** @type {vscode.EventEmitter<string>} */
  const output = new vscode.EventEmitter();
  /** @param {string} text */
  const write = (text) => output.fire(text.replace(/\r?\n/g, "\r\n"));
  /** @type {ReturnType<typeof start> | undefined} */
  let child;
  /** @type {vscode.Pseudoterminal} */
  const pty = {
    onDidWrite: output.event,
    open() {
      write(`Running questml ${command}. Ctrl-C stops it.\n\n`);
      child = start(program, [command], quest);
      child.stdout.on("data", write);
      child.stderr.on("data", write);
      child.on("error", (error) => write(`${error.message}\n`));
      child.on("close", () => write(`\nquestml ${command} has finished.\n`));
    },
    handleInput: (keys) => keys === "\x03" && child?.kill("SIGINT"),
    close: () => child?.kill(),
  };
  const terminal = vscode.window.createTerminal({ name: `questml ${command}`, pty });
  terminal.show();
  return terminal;
}

module.exports = { start, runInTerminal };
