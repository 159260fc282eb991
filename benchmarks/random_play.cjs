// The same as random_play.py, for inkjs: `node random_play.cjs STORY.json [STEPS]`.
const { readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");
const { Story } = require("inkjs");

const story = new Story(readFileSync(process.argv[2], "utf8").trim());
const length = Number(process.argv[3]);

function spell() {
  const started = process.cpuUsage();
  const spent = () => Object.values(process.cpuUsage(started)).reduce((sum, part) => sum + part) / 1e6;
  let steps = 0;
  while (spent() < 0.25) {
    story.ResetState();
    const before = steps;
    while (story.ContinueMaximally() !== null && story.currentChoices.length) {
      story.ChooseChoiceIndex(Math.floor(Math.random() * story.currentChoices.length));
      steps += 1;
    }
    if (length && steps - before !== length) throw new Error(`a game took ${steps - before} steps, not ${length}`);
  }
  return `${steps} ${spent()}`;
}

createInterface({ input: process.stdin }).on("line", () => console.log(spell()));
