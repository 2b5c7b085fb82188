"use strict";
// Talks to the server. A change stays in this browser's storage until the gradebook has it.

const { stamp, marker: givenName } = document.getElementById("top").dataset;
const tab = crypto.randomUUID();
const ownStore = `${stamp}/drafts/${tab}`;
const WAIT_MS = 20000;

// Each change that the gradebook lacks, by its answer's key.
const drafts = new Map();
let trouble = "";
let turn = Promise.resolve();

// A restarted server has a new token. Opening its address gives that to the tabs that are still open.
localStorage.setItem(`${stamp}/token`, new URLSearchParams(location.search).get("token"));

class Refusal extends Error {}

async function send(request) {
  let response;
  try {
    response = await fetch(`/?token=${localStorage.getItem(`${stamp}/token`)}`, {
      method: "POST",
      body: JSON.stringify({ tab, ...request }, (_, value) => value?.toWellFormed?.() ?? value),
      keepalive: request.do === "leave",
      signal: AbortSignal.timeout(WAIT_MS),
    });
  } catch {
    throw new Error((trouble = "The server does not answer. If it has stopped, run tdkit mark again."));
  }
  if (response.ok || [400, 409].includes(response.status)) trouble = "";
  else throw new Error((trouble = await response.text()));
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}

// One task at a time, so that no reply is older than one that came before it.
function inTurn(task) {
  const done = turn.then(task);
  turn = done.catch(() => {});
  return done;
}

function storeDrafts() {
  if (drafts.size) localStorage.setItem(ownStore, JSON.stringify([...drafts]));
  else localStorage.removeItem(ownStore);
}

function putDraft({ key, question, words }, seen, mark, marker) {
  drafts.set(key, Object.assign(drafts.get(key) ?? { key, question, words, seen: [seen] }, { mark, marker }));
  storeDrafts();
}

async function saveDrafts(onSaved) {
  for (const draft of [...drafts.values()].filter((each) => !each.refusal)) {
    const sent = draft.mark;
    // It may arrive although its reply is lost, and must not then pass for someone else's mark.
    if (!draft.seen.includes(sent)) draft.seen.push(sent);
    storeDrafts();
    try {
      onSaved(draft.key, sent, await send({ do: "save", names: false, ...draft }));
      draft.seen = [sent];
      if (draft.mark === sent) drafts.delete(draft.key);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      draft.refusal = error.message;
    }
    storeDrafts();
  }
}

function takeOver(store) {
  const left = JSON.parse(localStorage.getItem(store)) ?? [];
  const clashing = left.filter(([key]) => drafts.has(key));
  for (const [key, draft] of left) if (!drafts.has(key)) drafts.set(key, draft);
  storeDrafts();
  if (clashing.length) localStorage.setItem(store, JSON.stringify(clashing));
  else localStorage.removeItem(store);
}

// A tab holds a lock on its drafts while it lives. Those of a closed tab are taken over before anything is shown.
async function adoptDrafts(onLateAdoption) {
  navigator.locks.request(ownStore, () => new Promise(() => {}));
  for (const store of Object.keys(localStorage).filter((name) => name.startsWith(`${stamp}/drafts/`))) {
    await navigator.locks.request(store, { ifAvailable: true }, (lock) => {
      if (lock) takeOver(store);
      else navigator.locks.request(store, () => takeOver(store)).then(onLateAdoption);
    });
  }
}

addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());
