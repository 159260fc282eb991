The chef has been arrested, forty guests are sitting down, and you, who wash the pots, are alone with the soup.

? Taste it.
  [tasted] It tastes like warm rain in a bucket. There is time to add one thing.

  ? Salt.
    The lid comes off the jar. It now tastes like warm rain in a harbour.

    ? Put in a potato, as your grandmother would.
      The potato takes up the salt, and looks as if it will never speak of it. What is left is very nearly soup.

      <dining room> Carry it in.
    ? Put in more water.
      You add water, then salt, then water. By nine there are sixty gallons.

      <street> Open the back door.
  ? Whatever is in the chef's flask.
    The soup goes quiet. Then a low blue flame walks across it, from one side to the other.

    <triumph> Turn down the lights and carry it in.
    ? Put the lid on, quickly.
      The lid is found on Thursday, in the park.

      <street> Take what is left outside.
  <note> Wait: there is something under the ladle.
<dining room> Send it in as it is.
<sink> Go on with the pots.

[note] It is in the chef's writing. "If I am taken: THE FLASK. Do not be afraid. Do not cover."

<tasted> Go back to the soup.

[dining room] Forty spoons go down and come up. The Ambassador asks what it is called.

? "Soup."
  He says that it is the first true thing he has been told in this country. Nobody finishes it, but there is a treaty.
? Say something in French.
  You know only what is stamped under the pans. Potage Inoxydable is on the menu to this day, and nobody orders it twice.

[triumph] They stand on their chairs. By midnight you have a tall hat, and somebody else is doing the pots. At ten past, two policemen call about the flask.

[street] The cab drivers have it first, then the night shift from the bakery. Nobody says it is good, but they all say it is hot. You have kept the stall for twenty years now.

[sink] The soup boils down to a brown coin, and the guests go home. At the inquiry, everyone remarks on the pots.
