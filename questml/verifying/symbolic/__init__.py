"""Proofs and ways for quests with too many positions to count. `prover` is the way in; importing it loads z3."""
