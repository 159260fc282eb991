start
    This is never shown.
    = midstream
    The boat rocks. You were at [qmlLastStation], and asked [visits(ferry:start.asked)] times.
    + Row
    + Shine the lamp
        @ needs = [has lamp]
    _ crossed
    You land.
    === The far bank

bail
    There are [buckets] buckets to go.
    +> pack:open
    + Bail
        % buckets -= 1
    -> bail ? [buckets] > 0
    <-
