// Commands for a POSIX shell, with this server's address.
import { resource } from "./api.js";

const PLAIN_ID = /^\w[\w.:-]*$/;

export function sendCommand(id, secret) {
  const path = PLAIN_ID.test(id) ? `devices/${id}/readings` : resource("devices/{}/readings", id);
  return curl(
    path,
    secret && header(`Authorization: Bearer ${secret}`),
    `-H "Idempotency-Key: $(date +%s)"`,
    header("Content-Type: application/json"),
    `-d '{"celsius": 21.5}'`,
  );
}

export function readCommand(path, secret) {
  return curl(path, header(`Authorization: Bearer ${secret}`));
}

const header = (line) => `-H ${quote(line)}`;
const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function curl(path, ...options) {
  return [`curl -i ${quote(new URL(path, location.href).href)}`, ...options.filter(Boolean)].join(" \\\n  ");
}
