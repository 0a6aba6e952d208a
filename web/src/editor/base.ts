// What reading and writing code have in common. The colours are the library's.

import { defaultKeymap } from "@codemirror/commands";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { Span } from "../engine/calls";

export const recolour = StateEffect.define<Span[]>();

function marks(spans: Span[]): DecorationSet {
  const made: Record<string, Decoration> = {};
  const mark = ([from, to, colour]: Span) => {
    made[colour] ??= Decoration.mark({ class: colour });
    return made[colour].range(from, to);
  };
  return Decoration.set(spans.map(mark));
}

export function base(label: string, spans: Span[]): Extension {
  const colours = StateField.define<DecorationSet>({
    create: () => marks(spans),
    update(old, { effects, changes }) {
      const fresh = effects.find((effect) => effect.is(recolour));
      return fresh ? marks(fresh.value) : old.map(changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  return [
    colours,
    lineNumbers(),
    search({ top: true }),
    highlightSelectionMatches(),
    keymap.of([...defaultKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}
