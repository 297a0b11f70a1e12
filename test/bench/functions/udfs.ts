import type { Int } from "pigc/runtime";

export const next = (n: Int): Int => n + 1;
export const nextLong = (id: bigint) => id + 1n;
export const mean = (x: number, y: number) => (x + y) / 2;
export const between = (low: number, high: number, n: number) => low <= n && n <= high;
export const size = (text: string): Int => text.length;
export const grade = (n: number): string => (n < 500 ? "low" : "high");
export const same = (text: string) => text;
export const trim = (text: string) => text.trim();
export const start = (text: string) => text.slice(0, 20);
export const upper = (text: string) => text.toUpperCase();
export const exclaim = (text: string) => `${text}!`;
export const joined = (first: string, second: string) => `${first}: ${second}`;
