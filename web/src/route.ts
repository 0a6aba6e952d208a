// Where the user is. It stands after the `#`, so that Back works from disk too.

import { useEffect, useState } from "preact/hooks";

export const VIEWS = ["read", "review", "explain", "explore", "write"] as const;
export type View = (typeof VIEWS)[number] | "home";

export interface Route {
  view: View;
  hash: string;
  parameters: URLSearchParams;
}

type Parameters = Record<string, string | number | null | undefined>;

export function link(view: View, parameters: Parameters = {}): string {
  const given = Object.entries(parameters).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length > 0 ? `#${view}?${query}` : `#${view}`;
}

export function go(view: View, parameters: Parameters = {}): void {
  location.hash = link(view, parameters);
}

export function currentRoute(): Route {
  const [name, query] = location.hash.slice(1).split("?");
  const view = VIEWS.find((it) => it === name) ?? "home";
  return { view, hash: location.hash, parameters: new URLSearchParams(query) };
}

/** The view that is shown, and where each view that has been visited was left. */
export function useRoutes(): [View, Partial<Record<View, Route>>] {
  const [routes, setRoutes] = useState([currentRoute()]);
  useEffect(() => {
    const follow = () => {
      const route = currentRoute();
      setRoutes((old) => [route, ...old.filter((it) => it.view !== route.view)]);
    };
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return [routes[0]?.view ?? "home", Object.fromEntries(routes.map((it) => [it.view, it]))];
}
