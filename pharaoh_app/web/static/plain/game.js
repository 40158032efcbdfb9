// Any game that has no script of its own: its picture, and a button for each legal move.

import { showBoard } from "../board.js";
import { button, byId, fill, html } from "../dom.js";
import { playerCard } from "../players.js";

export const showsNumbers = true;

export function forget() {}

export function render({ scene, choices, play }) {
  const moves = choices.map((choice) =>
    button(`action-${choice.action}`, () => play(choice), { "data-action": choice.action }, choice.label),
  );
  showBoard(scene.board);
  fill(byId("controls"), html("div", { class: "row" }, moves));
  fill(byId("players"), scene.players.map((player) => playerCard(player)));
}
