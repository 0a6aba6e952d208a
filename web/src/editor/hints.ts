// Shows the parameters of the call whose brackets are being typed in.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { EditorView, showTooltip, type Tooltip } from "@codemirror/view";

const show = StateEffect.define<Tooltip>();

const hint = StateField.define<Tooltip | null>({
  create: () => null,
  update: (old, { effects, selection, docChanged }) =>
    effects.find((effect) => effect.is(show))?.value ?? (selection || docChanged ? null : old),
  provide: (field) => showTooltip.from(field),
});

export function preformatted(text: string): HTMLElement {
  return Object.assign(document.createElement("pre"), { textContent: text });
}

export function hints(overloads: (text: string, at: number) => Promise<string[]>): Extension {
  const follow = EditorView.updateListener.of(async ({ docChanged, state, view }) => {
    const pos = state.selection.main.head;
    if (!docChanged || !state.doc.lineAt(pos).text.includes("(")) return;
    const lines = await overloads(state.doc.toString(), pos).catch(() => []);
    const isCurrent = view.state.doc === state.doc && view.state.selection.main.head === pos;
    if (lines.length === 0 || !isCurrent) return;
    const create = () => ({ dom: preformatted(lines.join("\n")) });
    view.dispatch({ effects: show.of({ pos, above: true, create }) });
  });
  return [hint, follow];
}
