"""The guided part of a search: it steers toward what has not been seen, forward and by changing earlier choices."""
