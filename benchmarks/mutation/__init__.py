"""Mutation testing of the modules on which the exits' agreement rests."""
