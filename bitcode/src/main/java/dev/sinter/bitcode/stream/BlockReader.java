package dev.sinter.bitcode.stream;

import dev.sinter.wasm.io.Slice;
import java.util.ArrayList;
import java.util.List;

/** Goes through the records and inner blocks of one block. An inner block is passed over by its length. */
public final class BlockReader {
    public enum Entry {
        RECORD,
        BLOCK,
        END
    }

    private static final int END_BLOCK = 0;
    private static final int ENTER_BLOCK = 1;
    private static final int DEFINE_ABBREVIATION = 2;
    private static final int UNABBREVIATED = 3;
    private static final int FIRST_ABBREVIATION = 4;

    /** The block whose abbreviations are for other blocks, and its record that says for which. */
    private static final int BLOCK_INFO = 0;

    private static final int SET_BLOCK_ID = 1;

    /** Archivers and wrappers pad a file, but by less than the smallest block. */
    private static final int SMALLEST_BLOCK = 3 * Integer.SIZE;

    private final Block block;
    private final BitReader in;
    private final Fields record = new Fields();
    private List<Abbreviation> abbreviations = new ArrayList<>();
    private Block inner;

    BlockReader(Block block) {
        this.block = block;
        this.inner = block;
        this.in = new BitReader(block.content());
        abbreviations.addAll(block.shared().getOrDefault(block.id(), List.of()));
    }

    /** The latest record. Reading the next overwrites it. */
    public Fields record() {
        return record;
    }

    /** The latest inner block. */
    public Block block() {
        return inner;
    }

    /** Advances to the next record, if there is one. */
    public boolean nextRecord() {
        Entry entry = next();
        while (entry == Entry.BLOCK) {
            entry = next();
        }
        return entry == Entry.RECORD;
    }

    public Entry next() {
        while (!block.isOutermost() || in.remaining() >= SMALLEST_BLOCK) {
            long id = in.fixed(block.width());
            if (id == END_BLOCK) {
                break;
            } else if (id == DEFINE_ABBREVIATION) {
                abbreviations.add(new Abbreviation(in));
            } else if (id != ENTER_BLOCK) {
                readRecord(id);
                return Entry.RECORD;
            } else if (passBlock()) {
                return Entry.BLOCK;
            }
        }
        return Entry.END;
    }

    private void readRecord(long id) {
        if (id == UNABBREVIATED) {
            record.begin(in.variable(6), in.byteOffset());
            for (int left = in.count(6); left > 0; left--) {
                record.add(in.variable(6));
            }
        } else if (id - FIRST_ABBREVIATION < abbreviations.size()) {
            abbreviations
                    .get((int) id - FIRST_ABBREVIATION)
                    .read(in, block.content().source(), record);
        } else {
            throw in.malformed("there is no abbreviation " + id);
        }
    }

    /** Returns whether the block is one for the caller. */
    private boolean passBlock() {
        int id = (int) in.variable(8) & Integer.MAX_VALUE;
        long width = in.variable(4);
        if (width < 2 || width > Integer.SIZE) {
            throw in.malformed("a block's entries have " + width + " bits");
        }
        in.align();
        long words = in.fixed(Integer.SIZE);
        int start = in.byteOffset();
        in.skip(words * Integer.SIZE);
        inner = new Block(id, (int) width, new Slice(block.content().source(), start, in.byteOffset()), block.shared());
        if (id != BLOCK_INFO) {
            return true;
        }
        // Other threads may be reading the shared abbreviations by the time that any later block is opened.
        if (!block.shared().isEmpty() || block.id() == BLOCK_INFO) {
            throw in.malformed("the shared abbreviations are given twice");
        }
        inner.open().shareAbbreviations();
        return false;
    }

    private void shareAbbreviations() {
        while (nextRecord()) {
            if (record.code() == SET_BLOCK_ID) {
                abbreviations = new ArrayList<>();
                block.shared().put((int) record.next(), abbreviations);
            }
        }
    }
}
