// Talking to the server, which knows the rules.

export async function call(name, body = {}) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await sayIfSlow(fetch(`api/${name}`, request)).catch(() => {
    throw new Error("The server does not answer. Is pharaoh-gym still running?");
  });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  if (response.status === 403) throw new Outdated(answer.error);
  throw answer.error ? new Refusal(answer.error) : new Error("The server failed. Its terminal says why.");
}

/** The server understood the call, and said no. */
export class Refusal extends Error {}

/** Another server has taken the port, so this tab has no game any more. */
export class Outdated extends Error {}

const PATIENCE_MS = 2000;
const overdue = new Set();

function sayIfSlow(response) {
  const show = () => (document.getElementById("waiting").hidden = overdue.size === 0);
  const timer = setTimeout(() => {
    overdue.add(response);
    show();
  }, PATIENCE_MS);
  return response.finally(() => {
    clearTimeout(timer);
    overdue.delete(response);
    show();
  });
}

/** Settings live in the address, so that a reload keeps them. */
export const settings = {
  get: (name) => new URLSearchParams(location.hash.slice(1)).get(name),
  set(name, value) {
    const values = new URLSearchParams(location.hash.slice(1));
    values.set(name, value);
    try {
      history.replaceState(null, "", `#${values}`);
    } catch {
      location.replace(`#${values}`); // Safari limits how often the history may change.
    }
  },
};
