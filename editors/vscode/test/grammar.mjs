// Runs the grammar in the engine that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm").buffer);
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync("syntaxes/uasm.tmLanguage.json", "utf8")),
});
const grammar = await registry.loadGrammar("source.uasm");

for (const [line, word, scope] of [
  ["PUSH, =1.5  # half", "PUSH", "keyword.control.opcode"],
  ["PUSH, =1.5  # half", "1.5", "constant.numeric"],
  ['PUSH, "a#b\\" # ends', "# ends", "comment.line.number-sign"],
  ['PUSH, e"a\\"#" # ends', "# ends", "comment.line.number-sign"],
  ['EXTERN, "UnityEngineDebug.__Log__SystemObject__SystemVoid"', "Log", "support.function"],
  ["扉: %SystemInt32, 0", "扉", "variable.other"],
  ["open2: %SystemInt32, 0", "%SystemInt32", "entity.name.type"],
  ["    @done:  # here", "@done", "entity.name.function.label"],
  [".macro_start log($value)", "$value", "variable.parameter"],
  ["panel.SetActive(shut)", ".SetActive", "entity.name.function.member"],
  ["label.text = door.name", ".name", "variable.other.property"],
  ["up = new Vector3(0, 1, 0)", "Vector3", "entity.name.type"],
  ["rest = n % three", "three", "variable.other"],
  [".while i <= n", ".while", "keyword.control.flow"],
  [".while i <= n", "<=", "keyword.operator"],
  [".include std", ".include", "keyword.other.directive"],
]) {
  test(`${word} in ${line}`, () => {
    const { tokens } = grammar.tokenizeLine(line, textmate.INITIAL);
    const token = tokens.find((found) => line.slice(found.startIndex, found.endIndex) === word);
    assert.equal(token?.scopes.at(-1), `${scope}.uasm`);
  });
}
