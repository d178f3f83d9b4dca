/** The court: a drummer in a smock, a queen mother in a head tie, and a chief in his cloth. */

import { CREAM, GOLD, INK, RED } from "./cloth.tsx";

const SKIN = "#8a5230";
const SHADE = "#6a3a20";
const SHOULDERS = "M-42 140C-42 110-33 98-9 93H9C33 98 42 110 42 140Z";

function Head({ lips = "#4d2114" }: { lips?: string }) {
  return (
    <>
      <path d="M-7 74h14v20q-7 8-14 0z" fill={SHADE} />
      <circle cx="-16" cy="64" r="3.5" fill={SHADE} />
      <circle cx="16" cy="64" r="3.5" fill={SHADE} />
      <path d="M-16 58C-16 36 16 36 16 58C16 74 9 83 0 83S-16 74-16 58Z" fill={SKIN} />
      <path d="M-11.5 61q4.5-4.5 9 0q-4.5 3.2-9 0M2.5 61q4.5-4.5 9 0q-4.5 3.2-9 0" fill={CREAM} />
      <circle cx="-7" cy="60.6" r="1.9" fill={INK} />
      <circle cx="7" cy="60.6" r="1.9" fill={INK} />
      <g fill="none" stroke={INK} stroke-width="1.2" stroke-linecap="round">
        <path d="M-12 56q4.5-3 9-1M12 56q-4.5-3-9-1" />
        <path d="M-3.5 68.5q3.5 2.6 7 0" stroke="#4d2114" />
      </g>
      <path d="M-6 73.5q6 1 12 0q-2 4.5-6 4.5t-6-4.5" fill={lips} />
    </>
  );
}

function Drummer() {
  return (
    <>
      <path d={SHOULDERS} fill="currentColor" />
      <path
        d="M-33 105v35M-24 98v42M-15 95v45M-5 104v36M5 104v36M15 95v45M24 98v42M33 105v35"
        stroke={CREAM}
        stroke-width="2.4"
      />
      <path d="M-14 93L0 112L14 93Z" fill={GOLD} />
      <path d="M-8 92L0 104L8 92Z" fill={SHADE} />
      <Head />
      <path
        d="M-17 51C-20 30-4 24 10 26C24 28 30 38 27 48C24 50 20 48 17 45V51Z"
        fill="currentColor"
      />
      <path d="M-9 30v16M-1 27v18M7 27v18" stroke={CREAM} stroke-width="1.8" />
      <path d="M-17.5 45q17.5-4 35 0v7q-17.5-4-35 0z" fill={GOLD} />
      <g transform="translate(-27 116) rotate(-22)">
        <path d="M-13-18Q-1 0-13 18H13Q1 0 13-18Z" fill="#b5702e" stroke={INK} />
        <path d="M-12-17v35M-6-16v34M0-15v33M6-16v34M12-17v35" stroke={GOLD} />
        <ellipse cy="-18" rx="13.5" ry="5" fill={CREAM} stroke={INK} stroke-width="1.4" />
      </g>
    </>
  );
}

function QueenMother() {
  return (
    <>
      <path d={SHOULDERS} fill={SKIN} />
      <path
        d="M-43 140C-44 116-40 102-26 96Q-22 118 0 119Q22 118 26 96C40 102 44 116 43 140Z"
        fill="currentColor"
      />
      <path d="M-26 96Q-22 118 0 119Q22 118 26 96" fill="none" stroke={GOLD} stroke-width="3" />
      <g fill="none" stroke={CREAM} stroke-width="1.4">
        {[-32, -16, 0, 16, 32].map((x) => (
          <circle key={x} cx={x} cy={130 - (x * x) / 110} r="3.6" />
        ))}
      </g>
      <path
        d="M-17 54C-32 44-32 24-22 17Q-13 18-9 23Q-6 10 5 8Q12 13 13 20Q22 13 31 18C37 32 30 46 17 54Z"
        fill="currentColor"
      />
      <path
        d="M-22 22Q-22 36-10 44M4 13Q-3 26-2 40M27 22Q12 28 6 40M29 34Q20 37 14 44"
        fill="none"
        stroke={GOLD}
        stroke-width="1.8"
        stroke-linecap="round"
      />
      <Head lips={RED} />
      <path d="M-18 57C-20 34 20 34 18 57Q10 48 0 45Q-10 48-18 57Z" fill={GOLD} />
      <g fill="none" stroke-linecap="round">
        <circle cx="-18" cy="73" r="5" stroke={INK} stroke-width="3.2" />
        <circle cx="18" cy="73" r="5" stroke={INK} stroke-width="3.2" />
        <circle cx="-18" cy="73" r="5" stroke={GOLD} stroke-width="2" />
        <circle cx="18" cy="73" r="5" stroke={GOLD} stroke-width="2" />
        <path d="M-9 93Q0 105 9 93" stroke={CREAM} stroke-width="3.6" stroke-dasharray="0 4" />
        <path d="M-15 95Q0 121 15 95" stroke={GOLD} stroke-width="4.4" stroke-dasharray="0 4.8" />
      </g>
    </>
  );
}

function Chief() {
  return (
    <>
      <path d={SHOULDERS} fill={SKIN} />
      <path
        d="M-44 140V128Q-4 122 11 91C35 95 44 110 44 140Z"
        fill="url(#weave)"
        stroke={INK}
        stroke-width="1.2"
      />
      <Head />
      <path
        d="M-16 63Q-15 74-8 73Q0 69 8 73Q15 74 16 63C18 80 9 89 0 89S-18 80-16 63Z"
        fill={INK}
      />
      <path d="M-5 75.5q5 1 10 0q-2 3.5-5 3.5t-5-3.5" fill="#b9714a" />
      <path d="M-13 94Q-12 106-4 110Q6 104 11 93" fill="none" stroke={GOLD} stroke-width="2.4" />
      <circle cx="-4" cy="112" r="6.5" fill={GOLD} stroke={INK} />
      <circle cx="-4" cy="112" r="2.6" fill="currentColor" />
      <path
        d="M-18 41L-22 23L-10 32L0 16L10 32L22 23L18 41Z"
        fill={GOLD}
        stroke={INK}
        stroke-linejoin="round"
      />
      <path d="M-19 39q19-4 38 0v13q-19-4-38 0z" fill="currentColor" stroke={INK} />
      <path
        d="M0 39l4 4.5l-4 4.5l-4-4.5zM-11 40.5l3.5 4l-3.5 4l-3.5-4zM11 40.5l3.5 4l-3.5 4l-3.5-4z"
        fill={GOLD}
      />
      <circle cy="29" r="2.4" fill="currentColor" />
    </>
  );
}

export function Court({ rank }: { rank: string }) {
  const Figure = rank === "J" ? Drummer : rank === "Q" ? QueenMother : Chief;
  return (
    <g clip-path="url(#inside)">
      <g transform="translate(60 4)">
        <circle cy="62" r="31" fill={GOLD} opacity=".28" />
        <Figure />
      </g>
    </g>
  );
}
