// Plays its lowest legal card:  spar arena "cmd:node examples/lowest.js" random
const readline = require("node:readline");

const rank = (card) => "3456789TJQKA".indexOf(card[0]);
const say = (message) => console.log(JSON.stringify(message));

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "hello") say({ type: "ready" });
  if (message.type === "turn") {
    const [lowest] = message.legal.sort((a, b) => rank(a) - rank(b));
    say({ id: message.id, play: lowest });
  }
});
