// Where the program questml is.

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const [PROGRAM, SCRIPTS] = process.platform === "win32" ? ["questml.exe", "Scripts"] : ["questml", "bin"];

/** @param {string} file */
function canRun(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * Always a full path, as a relative one could mean a program that came with somebody's quest.
 * @param {string} setting
 * @param {string[]} trustedFolders
 */
function findProgram(setting, trustedFolders) {
  const folders = [
    ...trustedFolders.map((each) => path.join(each, ".venv", SCRIPTS)),
    ...(process.env.PATH ?? "").split(path.delimiter),
    path.join(os.homedir(), ".local", "bin"),
  ];
  const named = setting.replace(/^~(?=[/\\])/, os.homedir);
  const candidates =
    named.includes(path.sep) || named.includes("/")
      ? [named]
      : folders.map((each) => path.join(each, named || PROGRAM));
  return candidates.find((each) => path.isAbsolute(each) && canRun(each));
}

module.exports = { findProgram };
