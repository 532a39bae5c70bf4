package dev.sinter.safety;

/** What became of the accesses in some functions. */
final class Tally {
    int accesses;

    /** They lie within a global or a frame, which their own function names or all its callers pass. */
    int proven;

    /** A check of the same bytes comes before them on every path, with no release in between. */
    int repeated;

    /** They share the check of a neighbour. */
    int merged;

    void add(Tally other) {
        accesses += other.accesses;
        proven += other.proven;
        repeated += other.repeated;
        merged += other.merged;
    }

    @Override
    public String toString() {
        return "removed " + (proven + repeated + merged) + " of " + accesses + " checks: " + proven
                + " proven in bounds, " + repeated + " made already, " + merged + " merged with a neighbour";
    }
}
