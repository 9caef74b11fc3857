import { IoError } from "../vendor/weft/index.js";

const DIGITS = "digits.npz";

/** The bytes of an opened file, or of the site's own digits. */
export async function read(files: File[], name: string): Promise<ArrayBuffer> {
  const opened = files.find((file) => file.name === name);
  if (opened) return opened.arrayBuffer();
  if (name !== DIGITS) throw new IoError(`read: no file named "${name}" is open`);

  const response = await fetch(new URL(`../${DIGITS}`, import.meta.url));
  if (!response.ok) throw new IoError(`read: cannot fetch ${DIGITS}: HTTP ${response.status}`);
  return response.arrayBuffer();
}
