import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const positions = new Map<string, number>();

/** Scrolls, and comes back to where it was left under the same name. */
export function Pane({ name, children }: { name: string; children: ComponentChildren }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    element.current?.scrollTo(0, positions.get(name) ?? 0);
  }, [name]);
  const remember = () => positions.set(name, element.current?.scrollTop ?? 0);
  return (
    <div class="padded scrolls" ref={element} onScroll={remember}>
      {children}
    </div>
  );
}
