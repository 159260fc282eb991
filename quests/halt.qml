<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE quest SYSTEM "quest.dtd">
<!-- This quest is written in QML, the XML form. It shows an image with areas, a display, a table and a poem. -->
<quest>
    <about>
        <title>Request Stop</title>
        <author>The questml contributors</author>
        <intro>It is nearly midnight at Nether Ambry Halt, where trains stop only if they are asked nicely.</intro>
    </about>

    <station id="start">
        <!-- "text" describes the image for players who cannot see it. -->
        <image source="media/platform.svg" text="A platform at night, with a waiting room and a signal"/>
        <text>
            You have the platform to yourself. There is a light in the waiting room, and a notice on the signal:<break/>
            <display>PASSENGERS WISHING TO STOP A TRAIN SHOULD ADDRESS IT CORRECTLY</display>
        </text>
        <!-- An area is a polygon on the image, as x,y pairs. Clicking inside it takes the choice. -->
        <choice station="waiting room" area="30,90,100,55,170,90,160,160,40,160">Go into the waiting room</choice>
        <choice station="signal" area="275,35,365,35,365,160,275,160">Wait by the signal</choice>
    </station>

    <station id="waiting room">
        <text>A timetable hangs over the cold grate.</text>
        <table>
            <caption>Night trains</caption>
            <tr><th>Due</th><th>Engine</th><th>Goes to</th></tr>
            <tr><td>23.10</td><td>Alderman Foss</td><td>The sidings</td></tr>
            <tr><td>23.58</td><td>Lady Margaret</td><td>Home</td></tr>
            <tr><td>04.30</td><td>Number Six</td><td>The dairy</td></tr>
        </table>
        <text>
            Somebody who was here for a long time has written underneath:
            <!-- A poem keeps its line ends. -->
            <poem>
                I waved my hat, I waved my stick,
                I hollered "Stop!" She went by quick.
                O traveller, do not do the same:
                look at the clock, and use her name.
            </poem>
        </text>
        <choice station="start">Go out to the platform</choice>
    </station>

    <station id="signal">
        <text>The clock says <strong>two minutes to twelve</strong>. The rails have begun to sing.</text>
        <choice station="missed">"Stop!"</choice>
        <choice station="missed">"Good evening, Alderman."</choice>
        <choice station="aboard">"If you please, Lady Margaret."</choice>
        <choice station="start">Step back from the edge</choice>
    </station>

    <station id="aboard">
        <text>
            Four hundred tons come to rest with a door exactly in front of you. It is warm inside, and somebody has
            left the crossword with <emphasis>only the easy ones</emphasis> to do.
        </text>
    </station>

    <station id="missed">
        <text>
            She goes through with her nose in the air. You travel at half past four, on a churn, and have time
            before then to add a verse.
        </text>
    </station>
</quest>
