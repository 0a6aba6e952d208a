// The programs and statements that an exploration names, with links to them in Read.

import { useDesk } from "../../desk";
import type { Statement } from "../../engine/explored";
import { link } from "../../route";
import { fileName } from "../../words";

interface Props {
  program: string;
  /** The address of the line to show. */
  at?: number | null | undefined;
  label?: string;
}

/** A report has only names, so one that several programs share leads nowhere. */
export function ProgramLink({ program, at, label = program }: Props) {
  const programs = useDesk().project?.programs ?? [];
  const [only, other] = programs.filter((it) =>
    [it.name, fileName(it.path), fileName(it.source ?? "")].includes(program),
  );
  if (!only || other) return <span>{label}</span>;
  return <a href={link("read", { file: only.path, at: at?.toString() })}>{label}</a>;
}

export function Quote({ statement, at }: { statement: Statement; at: Props["at"] }) {
  const { program, method, line, text } = statement;
  const label = line === null ? `${program}.${method}` : `${program}:${line}, in ${method}`;
  return (
    <>
      <ProgramLink program={program} at={at} label={label} />
      {text && <pre>{text}</pre>}
    </>
  );
}
