start
    ---
        Visit [qmlVisits(start)]
    --> start
        Again
