package dev.sinter.safety;

import dev.sinter.plugin.Function;
import dev.sinter.plugin.Value;
import java.util.List;
import java.util.Optional;

/** Takes one function through all of the plugin's changes. Every analysis comes before the first of them. */
final class Instrumenter {
    /** @param pushes whether the function puts itself on the stack of calls */
    record Result(Tally tally, boolean pushes, Optional<FrameLayout> frame, Places places) {}

    private Instrumenter() {}

    /** Empty if the function has no body. */
    static Optional<Result> run(Function function, Support support, Survey survey, Boundary boundary) {
        return function.body().map(body -> {
            List<Value> instructions = body.instructions();
            Origins origins = new Origins(body, support.program(), survey.extentsOf(function));
            CheckPlan plan = new CheckPlan(body, function, support.memory(), origins, survey);
            Optional<Frames> frames = support.guardsStack()
                    ? Optional.of(new Frames(support, function, body, origins, plan.proven()))
                    : Optional.empty();

            Places places = new Places(support, function);
            Checks checks = new Checks(support, places);
            checks.insert(plan);
            for (Value instruction : instructions) {
                checks.checkBulk(instruction);
                support.followGrowth(instruction, false);
                if (instruction.isCall()) {
                    instruction.function().map(boundary::standInFor).ifPresent(instruction::setCallee);
                }
            }
            Optional<Frames.Guarded> guarded = frames.flatMap(Frames::guard);
            List<Value> calls = instructions.stream().filter(Value::isCall).toList();
            boolean pushes = guarded.isPresent() || !calls.isEmpty();
            if (pushes) {
                Value top = CallStack.push(support, body, function, guarded.map(Frames.Guarded::bottom));
                CallStack.notePlaces(support, top, calls, places);
            }
            if (boundary.isCallback(function)) {
                support.call(body.entry().atStart(), "cover");
            }
            function.setBody(body);
            return new Result(plan.tally(), pushes, guarded.map(Frames.Guarded::layout), places);
        });
    }
}
