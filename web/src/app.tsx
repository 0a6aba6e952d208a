// The frame around the views. A view that is left stays as it is, out of sight.

import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { DeskContext, textOf, useDesk, useNewDesk } from "./desk";
import { messageOf } from "./engine/engine";
import { fromTransfer } from "./files/gather";
import { Picker } from "./parts/buttons";
import { Waiting } from "./parts/job";
import { Messages } from "./parts/messages";
import { link, type Route, useRoutes, VIEWS, type View } from "./route";
import { Explain } from "./views/explain";
import { Explore } from "./views/explore";
import { Home } from "./views/home";
import { Read } from "./views/read";
import { Review } from "./views/review";
import { Write } from "./views/write";

const PAGES: Record<View, [title: string, ComponentType<{ route: Route }>]> = {
  home: ["Udon in your browser", Home],
  read: ["Read", Read],
  review: ["Review", Review],
  explain: ["Explain", Explain],
  explore: ["Explore", Explore],
  write: ["Write", Write],
};

export function App() {
  const desk = useNewDesk();
  const [shown, routes] = useRoutes();
  useEffect(() => {
    document.title = `${PAGES[shown][0]} · udonasm`;
  }, [shown]);
  const page = (view: View) => {
    const [route, [title, Page]] = [routes[view], PAGES[view]];
    return (
      route && (
        <section key={view} class="view" aria-label={title} inert={view !== shown}>
          <Page route={route} />
        </section>
      )
    );
  };
  return (
    <DeskContext.Provider value={desk}>
      <div class="app">
        <header>
          <a class="brand" href={link("home")}>
            udonasm
          </a>
          <nav class="tabs" aria-label="Jobs">
            {VIEWS.map((view) => (
              <a
                key={view}
                href={routes[view]?.hash ?? link(view)}
                aria-current={view === shown ? "page" : undefined}
              >
                {PAGES[view][0]}
              </a>
            ))}
          </nav>
          <div class="actions">
            <Picker label="Open files" />
            <Picker label="Open folder" folder />
          </div>
        </header>
        {desk.opening && (
          <div class="toast">
            <Waiting label="Opening" {...desk.opening} />
          </div>
        )}
        <Trouble />
        <main>{(["home", ...VIEWS] as const).map(page)}</main>
        <Inlet />
      </div>
    </DeskContext.Provider>
  );
}

function Trouble() {
  const { trouble, complain, edit } = useDesk();
  if (!trouble) return null;
  const { message, text } = trouble;
  const mend =
    text &&
    (() =>
      textOf(text).then(
        (content) => edit({ name: text.path, text: content }),
        (error) => complain({ message: messageOf(error) }),
      ));
  return (
    <div class="trouble" role="alert">
      <div class="scrolls">
        <Messages text={message} />
      </div>
      <div class="actions">
        {mend && (
          <button type="button" onClick={mend}>
            Edit it
          </button>
        )}
        <button type="button" onClick={() => complain(undefined)}>
          Dismiss
        </button>
      </div>
    </div>
  );
}

function within(event: Event, selector: string): HTMLElement | null {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/** Takes what is dropped or pasted anywhere, but for text that goes to a field. */
function Inlet() {
  const { take, complain } = useDesk();
  const [isOver, setIsOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    const hasFiles = (transfer: DataTransfer | null) => transfer?.types.includes("Files") ?? false;
    const accept = (event: Event, transfer: DataTransfer | null) => {
      const field = within(event, "textarea, input[type=text], input[type=search], .writing .code");
      const gathering = transfer && (hasFiles(transfer) || !field) && fromTransfer(transfer);
      if (!gathering) return;
      event.preventDefault();
      event.stopPropagation();
      const side = within(event, "[data-side]")?.dataset.side;
      take(gathering, side === undefined ? undefined : side === "0" ? 0 : 1);
    };
    const over = (event: DragEvent) => {
      if (!hasFiles(event.dataTransfer)) return;
      event.preventDefault();
      setIsOver(true);
    };
    const drop = (event: DragEvent) => {
      setIsOver(false);
      if (hasFiles(event.dataTransfer)) accept(event, event.dataTransfer);
    };
    addEventListener("dragover", over, options);
    addEventListener("dragleave", (event) => event.relatedTarget || setIsOver(false), options);
    addEventListener("drop", drop, options);
    addEventListener("paste", (event) => accept(event, event.clipboardData), options);
    addEventListener("keydown", (event) => event.key === "Escape" && complain(undefined), options);
    return () => listening.abort();
  }, []);
  return isOver ? <div class="dropping" /> : null;
}
