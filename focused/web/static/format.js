// Numbers, times and addresses, as people read them.

import { language } from "./language.js";

const UNITS = ["B", "KB", "MB", "GB", "TB"];

export const count = (value) =>
  value.toLocaleString(language, { maximumFractionDigits: value < 100 ? 1 : 0 });
export const percent = (share) => `${Math.round(share * 100)}%`;
export const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

/** Two decimals, or more if rounding would cross the threshold. */
export function score(value, threshold = 0) {
  let places = 2;
  while (places < 17 && Number(value.toFixed(places)) < threshold !== value < threshold) places++;
  return value.toFixed(places);
}

export function size(bytes) {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${count(bytes / 1000 ** power)} ${UNITS[power]}`;
}

export function moment(time) {
  return time ? new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" }) : "";
}

/** 75 is 1:15, and 3675 is 1:01:15. */
export function clock(total) {
  const seconds = Math.round(total);
  const two = (value) => String(Math.floor(value) % 60).padStart(2, "0");
  const start =
    seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`;
  return `${start}:${two(seconds)}`;
}

/** Chinese in an address is shown as characters. Other escapes stay, as they could disguise it. */
export function readable(url) {
  return url.replace(/(%E[4-9](%[89AB][0-9A-F]){2})+/gi, (escapes) => decodeURIComponent(escapes));
}
