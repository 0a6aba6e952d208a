import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props<T> {
  items: T[];
  most: number;
  children(shown: T[]): ComponentChildren;
}

/** The start of a long list, and a button for all of it. */
export function Few<T>({ items, most, children }: Props<T>) {
  const [isWhole, setIsWhole] = useState(false);
  return (
    <>
      {children(isWhole ? items : items.slice(0, most))}
      {items.length > most && (
        <p>
          <button type="button" aria-expanded={isWhole} onClick={() => setIsWhole(!isWhole)}>
            {isWhole ? `Show only ${most}` : `Show all ${items.length}`}
          </button>
        </p>
      )}
    </>
  );
}
