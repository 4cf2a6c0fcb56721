// Calls to the server, which knows the rules and keeps no games.

import { say } from "./words.js";

async function call(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch (error) {
    throw options?.signal?.aborted ? error : new Error(say("offline"));
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export const setup = () => call("setup");

export const ask = (path, question, signal) =>
  call(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(question),
    signal,
  });

const MAX_FILE_MEGABYTES = 16;

export async function upload(path, game, file) {
  if (file.size > MAX_FILE_MEGABYTES * 2 ** 20) throw new Error(say("tooLarge", MAX_FILE_MEGABYTES));
  return call(`${path}/${game}`, { method: "POST", body: file });
}
