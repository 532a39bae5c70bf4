package dev.sinter.plugin;

import dev.sinter.ir.program.Promises;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.verify.InvalidBodyException;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A function that the program defines or imports. */
public final class Function extends Member {
    /** The two names under which the host supplies something. */
    public record Import(String module, String name) {}

    Function(Members members, int index) {
        super(members, index);
    }

    private dev.sinter.ir.program.Function definition() {
        return members.bench.program().functions().get(index());
    }

    boolean isStandIn() {
        return definition().isStandIn();
    }

    @Override
    public String name() {
        String name = definition().name();
        if (name != null) {
            return name;
        }
        for (Export export : members.bench.program().exports()) {
            if (equals(members.of(export))) {
                return export.name();
            }
        }
        return importedAs().map(Import::name).orElse("func[" + index() + "]");
    }

    /** What it takes and gives. */
    public Signature signature() {
        return Signature.of(members.bench.program().functionType(index()));
    }

    /** Its names for the host, or empty if the program defines it. */
    public Optional<Import> importedAs() {
        return Optional.ofNullable(definition().importName()).map(name -> new Import(name.module(), name.field()));
    }

    /** The input that defined it: a path, or {@code archive(member)}. */
    public Optional<String> origin() {
        return Optional.ofNullable(definition().origin());
    }

    /** Whether it is among the program's {@linkplain Program#exports exports}. */
    public boolean isExported() {
        return members.isExported(ExternalType.Kind.FUNCTION, index());
    }

    /** Whether something other than a call names it: code or data that holds its address, or a table. */
    public boolean isAddressTaken() {
        return members.uses().isAddressed(index());
    }

    /** Whether it is exported, kept or the start function, or the host may get at a reference to it. */
    @Override
    public boolean isReachableFromOutside() {
        return members.bench.exposure().escapes(index());
    }

    @Override
    public Set<Member> references() {
        members.bench.prepare();
        return members.targets(definition().code());
    }

    /** The functions that have it among their {@link #references}, in the program's order. */
    public List<Function> users() {
        IntList users = members.uses().usersOf(index());
        return Snapshot.of(users.size(), i -> members.functions().get(users.getInt(i)));
    }

    /** Tells the optimiser that it is seldom called, and is not to be inlined. */
    public void markCold() {
        Promises old = definition().promises();
        members.bench.edit();
        definition()
                .setPromises(new Promises(old.traits() | Promises.COLD | Promises.NO_INLINE, old.distinctParameters()));
    }

    /** About how many bytes its code takes in the output. */
    public int size() {
        Code code = definition().code();
        return code == null ? 0 : members.bench.codecs().get().size(code);
    }

    /**
     * A copy of its code in SSA form. There is none for an import, for a function that layout writes, and for one that
     * is too large.
     */
    public Optional<Body> body() {
        var ssa = members.bench.lift(index());
        return ssa == null ? Optional.empty() : Optional.of(Body.lifted(members, ssa));
    }

    /** A body for it, whose entry block takes the parameters and traps. */
    public Body newBody() {
        return Body.empty(members, signature().type());
    }

    /**
     * Verifies a body, which may come from any function with the same signature, and makes it this one's. That uses the
     * body up.
     *
     * @throws IllegalArgumentException if the body is invalid, or too large for an engine
     */
    public void setBody(Body body) {
        if (importedAs().isPresent() || definition().layoutTask() != null) {
            throw new IllegalStateException(this + " is imported or written by layout, so it can have no body");
        }
        try {
            members.bench.setBody(
                    index(), body.takeFor(members, members.bench.program().functionType(index())));
        } catch (InvalidBodyException fault) {
            throw new IllegalArgumentException("the new body of " + this + " is invalid: " + fault.getMessage(), fault);
        } catch (Budget.Exhausted fault) {
            throw new IllegalArgumentException("the new body of " + this + " is too large for an engine", fault);
        }
        members.forgetReferences();
    }
}
