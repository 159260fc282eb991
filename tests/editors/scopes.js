// Reads {"scope": …, "text": …}, and prints the pieces of each line with their innermost scopes, as VS Code finds them.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const require = createRequire(new URL("../../editors/vscode/", import.meta.url));
const { grammars } = require("./package.json").contributes;
await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: oniguruma,
  loadGrammar: (scope) => require(grammars.find((each) => each.scopeName === scope).path),
});

const { scope, text } = JSON.parse(readFileSync(0, "utf8"));
const grammar = await registry.loadGrammar(scope);
let stack = textmate.INITIAL;
const lines = text.split("\n").map((line) => {
  const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
  stack = ruleStack;
  return tokens.map((each) => [line.slice(each.startIndex, each.endIndex).trim(), each.scopes.at(-1)]);
});
console.log(JSON.stringify(lines));
