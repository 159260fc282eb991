<quest>
    <about><title>Trial</title><author>The questml contributors</author></about>
    <station id="start"><text>Visit [qmlVisits(start)]</text><choice station="start">Again</choice></station>
</quest>
