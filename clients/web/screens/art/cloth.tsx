/** The colours and the woven pattern that all the drawings share, and the back of a card. */

export const GOLD = "#f4b528";
export const RED = "#c2321f";
const GREEN = "#177245";
export const INK = "#1b1512";
export const CREAM = "#fffaf0";

/** Strip weaving, as in kente: blocks of bars take turns with blocks of steps and lozenges. */
function Weave() {
  return (
    <pattern id="weave" width="28" height="28" patternUnits="userSpaceOnUse" x="8">
      <path d="M0 0h28v28H0z" fill={GOLD} />
      <path d="M0 0h14v14H0z" fill={GREEN} />
      <path d="M14 14h14v14H14z" fill={RED} />
      <path d="M7 1.5l5.5 5.5l-5.5 5.5l-5.5-5.5zM21 15.5l5.5 5.5l-5.5 5.5l-5.5-5.5z" fill={GOLD} />
      <path d="M7 4.5l2.5 2.5l-2.5 2.5l-2.5-2.5zM21 18.5l2.5 2.5l-2.5 2.5l-2.5-2.5z" fill={INK} />
      <path d="M14 2.5h14M14 11.5h14M2.5 14v14M11.5 14v14" stroke={INK} stroke-width="1.6" />
      <path d="M14 7h14" stroke={RED} stroke-width="3" />
      <path d="M7 14v14" stroke={GREEN} stroke-width="3" />
    </pattern>
  );
}

/** Put once in the page; every card refers to it. */
export function Cloth() {
  return (
    <svg class="definitions" aria-hidden="true">
      <defs>
        <Weave />
        <clipPath id="inside">
          <rect x="4" y="4" width="92" height="132" rx="6" />
        </clipPath>
        <symbol id="back" viewBox="0 0 100 140">
          <rect width="100" height="140" rx="9" fill={CREAM} />
          <rect
            x="8"
            width="42"
            height="61"
            fill="url(#weave)"
            transform="translate(-10.8 6) scale(2.1)"
          />
          <rect
            x="6"
            y="6"
            width="88"
            height="128"
            rx="5"
            fill="none"
            stroke={INK}
            stroke-width="3"
          />
          <circle cx="50" cy="70" r="25" fill={INK} />
          <g fill="none" stroke={GOLD} stroke-width="3.5">
            <circle cx="50" cy="70" r="20" />
            <circle cx="50" cy="70" r="12.5" />
            <circle cx="50" cy="70" r="5" />
          </g>
        </symbol>
      </defs>
    </svg>
  );
}
