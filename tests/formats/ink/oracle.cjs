// Plays ink stories with inkjs. Reads [{source, walks, turns}] and writes, for each, its compiler's errors or its games.
const { Compiler, CompilerOptions } = require("inkjs/full");

const MOST_STEPS = 5000;
const ERROR = 2; // And not a warning.

function play(story, seed, turns) {
  const scenes = [];
  let errors = [];
  let state = seed;
  let steps = 0;
  story.Step = () => {
    if (++steps > MOST_STEPS) story.Error("this turn may never end");
    Object.getPrototypeOf(story).Step.call(story);
  };
  story.ResetState();
  story.allowExternalFunctionFallbacks = true;
  story.onError = (message, type) => type === ERROR && errors.push(message);
  for (let turn = 0; turn <= turns; turn++) {
    const scene = { text: "", tags: [] };
    errors = [];
    steps = 0;
    while (story.canContinue && !errors.length) {
      scene.text += story.Continue();
      scene.tags.push(...story.currentTags);
    }
    const labels = story.currentChoices.map((choice) => choice.text);
    const labelTags = story.currentChoices.map((choice) => choice.tags ?? []);
    state = (state * 48271) % 2147483647;
    const move = (state >> 8) % labels.length;
    scenes.push({ ...scene, labels, labelTags, errors, move });
    if (!labels.length || errors.length) break;
    story.ChooseChoiceIndex(move);
  }
  return scenes;
}

function judge({ source, walks, turns }) {
  const errors = [];
  try {
    const note = (message, type) => type === ERROR && errors.push(message);
    const story = new Compiler(source, new CompilerOptions(null, [], true, note)).Compile();
    if (errors.length) return { errors };
    return { games: Array.from({ length: walks }, (_, walk) => play(story, 7919 * (walk + 1), turns)) };
  } catch (error) {
    return { errors: [...errors, String(error)] };
  }
}

const stories = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
process.stdout.write(JSON.stringify(stories.map(judge)));
