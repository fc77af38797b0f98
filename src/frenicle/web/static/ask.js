// Asking the server to do a job.

const GONE = "The server does not answer. Is frenicle serve still running?";

/** Yield each reply as it comes. A failure is a reply too. After an abort there are no more. */
export async function* ask(job, fields, signal) {
  try {
    const response = await fetch(`ask/${job}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(fields),
      signal,
    });
    if (!response.ok) {
      yield { error: await response.text() };
      return;
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const line of lines) if (!signal?.aborted) yield JSON.parse(line);
    }
  } catch {
    if (!signal?.aborted) yield { error: GONE };
  }
}
