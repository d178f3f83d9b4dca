/** The four suit signs. Their shapes tell them apart; colour only helps. */

const SHAPES: Readonly<Record<string, string>> = {
  C:
    "M0-50a21 21 0 0 1 13 37.5l-8 11l7-4a21 21 0 1 1-7 25C6 34 10 43 18 49H-18" +
    "C-10 43-6 34-5 19.5a21 21 0 1 1-7-25l7 4l-8-11A21 21 0 0 1 0-50Z",
  D: "M0-50Q17-22 40 0Q17 22 0 50Q-17 22-40 0Q-17-22 0-50Z",
  H:
    "M0 47C-12 30-48 8-48-19C-48-36-36-45-24-45C-13-45-4-38 0-27C4-38 13-45 24-45" +
    "C36-45 48-36 48-19C48 8 12 30 0 47Z",
  S:
    "M0-50C12-32 46-14 46 11C46 25 36 33 25 33C16 33 9 29 5 22C6 34 10 43 18 49H-18" +
    "C-10 43-6 34-5 22C-9 29-16 33-25 33C-36 33-46 25-46 11C-46-14-12-32 0-50Z",
};

export function Pip({ suit, x, y, size }: { suit: string; x: number; y: number; size: number }) {
  const place = `translate(${x} ${y}) scale(${size / 100})`;
  return <path d={SHAPES[suit]} transform={place} fill="currentColor" />;
}
