# Reaches the parser, big numbers, regular expressions, the collector, and the exceptions and fibers that unwind the stack.
Item = Struct.new(:name, :weight) do
  include Comparable
  def <=>(other) = [weight, name] <=> [other.weight, other.name]
end

random = Random.new(1)
items = Array.new(5000) { |n| Item.new("item-#{n.to_s(36)}", random.rand(1000)) }
GC.start
lines = [items.sort.first(5).inspect, items.group_by { _1.weight % 7 }.transform_values(&:size).sort.inspect]
lines << items.map(&:name).join(" ").gsub(/(?<=-)(\d)([a-f]+)\b/) { $2.upcase * $1.to_i }.sum
lines << (1..300).inject(:*).digits.sum << 3.pow(500, 10**40 + 1) << (1..40).sum { Rational(1, _1) }
lines << format("%.12f %e %s", Math.sin(1), Math.exp(40), Complex(1, 2)**5) << "straße é".upcase.encode("UTF-8").dump

fibonacci = Enumerator.new do |out|
  a, b = 0, 1
  loop { out << a; a, b = b, a + b }
end
lines << Array.new(100) { fibonacci.next }.last

[-> { 1 / 0 }, -> { Integer("x") }, -> { eval("1 +* 2") }, -> { throw :up }].each do |attempt|
  attempt.call
rescue StandardError, SyntaxError => error
  lines << error.class
ensure
  lines << "-"
end

case Marshal.load(Marshal.dump({ best: items.max.to_a, at: Time.utc(2000, 2, 29) + 86_400 }))
in { best: [String => name, Integer], at: } then lines << "#{name} #{at.strftime("%F %A")}"
end
lines.join("\n")
