// What the build puts in the page beside its script.

async function embedded(id: string): Promise<Blob | undefined> {
  const base64 = document.getElementById(id)?.textContent;
  if (!base64) return undefined;
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).blob();
}

export const library = embedded("library").then(async (blob) =>
  WebAssembly.compile((await blob?.arrayBuffer()) ?? new ArrayBuffer(0)),
);
export const builtInApi = embedded("api");
export const workerUrl = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
