# The probe for CRuby and mruby (docs/probe-protocol.md). It keeps to what a small mruby has.
$VERBOSE = nil # CRuby warns about odd patterns, and mruby rejects -W0

# Ruby's ^ and $ are always multi-line; what it calls MULTILINE is dotall.
OPTIONS = { "ignore-case" => Regexp::IGNORECASE, "dotall" => Regexp::MULTILINE,
            "extended" => Regexp::EXTENDED }

# mruby does not state its Unicode version, so both are asked about a new letter of each release.
LETTERS = [["17.0.0", 0x10940], ["16.0.0", 0x105C0], ["15.1.0", 0x2EBF0], ["15.0.0", 0x11F04],
           ["14.0.0", 0x10570], ["13.0.0", 0x10FB0], ["12.0.0", 0x10FE0]]

def decode(hex)
  text = [hex].pack("H*")
  text.respond_to?(:force_encoding) ? text.force_encoding("UTF-8") : text
end

def letter?(code_point)
  Regexp.new("[[:alpha:]]").match([code_point].pack("U"))
end

# An old mruby has only some of these.
def offers
  calls = { "test" => ->(regexp) { regexp.match?("a") }, "replace" => ->(regexp) { "a".gsub(regexp, "") },
            "split" => ->(regexp) { "a".split(regexp, -1) }, "last" => ->(regexp) { "a".rindex(regexp) },
            "prefix" => ->(regexp) { "a".start_with?(regexp) },
            "names" => ->(regexp) { regexp.match("a").begin("n") } }
  ["with-groups", *calls.keys.select { |name| calls[name].call(Regexp.new("(?<n>a)")) rescue false }].join(",")
end

def build_line
  offsets = decode("c3a9").size == 1 ? "characters" : "bytes"
  tables = letter?(0x3042) ? "unicode" : "ascii"
  unicode, = LETTERS.find { |_, code_point| letter?(code_point) }
  line = "build\tversion=#{RUBY_ENGINE_VERSION}\toffsets=#{offsets}\ttables=#{tables}\toffers=#{offers}"
  unicode ? "#{line}\tunicode=#{unicode}" : line
end

def hex_of(text)
  text ? text.unpack("H*")[0] : "-"
end

def describe(error)
  "#{error.class} #{hex_of(error.message)}"
end

def spans(match, groups = (0...match.size).to_a)
  groups.map { |group| "#{match.begin(group) || -1},#{match.end(group) || -1}" }.join(",")
end

def scan(regexp, subject, with_groups)
  found = []
  subject.scan(regexp) { found << (with_groups ? "#{spans(Regexp.last_match)};" : spans(Regexp.last_match, [0])) }
  found.empty? ? "-" : found.join(with_groups ? "" : ",")
end

def search(regexp, subject, start, flags)
  if flags["replace"]
    template = decode(flags["template"])
    return "=#{hex_of(flags["all"] ? subject.gsub(regexp, template) : subject.sub(regexp, template))}"
  end
  if flags["split"]
    return "=#{subject.split(regexp, (flags["limit"] || -1).to_i).map { |piece| "#{hex_of(piece)};" }.join}"
  end
  return regexp.match?(subject, start) ? "+" : "-" if flags["test"]
  return "unsupported" if start > 0 && (flags["all"] || flags["prefix"]) # these take no offset
  return scan(regexp, subject, flags["with-groups"]) if flags["all"]
  return subject.start_with?(regexp) ? spans(Regexp.last_match) : "-" if flags["prefix"]
  return subject.rindex(regexp) ? spans(Regexp.last_match) : "-" if flags["last"]
  return "-" unless (match = regexp.match(subject, start))
  flags["names"] ? spans(match, [0, *flags["groups"].split(":")]) : spans(match)
rescue NoMemoryError, SystemStackError
  "limit"
rescue StandardError => error
  "error #{describe(error)}"
end

def answer(flags, start, pattern, subjects)
  regexp = Regexp.new(pattern, flags.keys.inject(0) { |options, flag| options | (OPTIONS[flag] || 0) })
  subjects.map { |subject| search(regexp, decode(subject), start, flags) }
rescue NoMemoryError, SystemStackError
  subjects.map { "limit" }
rescue StandardError => error
  ["refused #{describe(error)}"]
end

$stdout.sync = true
$stdout.write("#{build_line}\n")
while (line = $stdin.gets)
  id, flags, start, pattern, *subjects = line.chomp.split("\t", -1)
  options = {}
  flags.split(",").each { |flag| name, value = flag.split("=", 2); options[name] = value || true }
  fields = answer(options, start.to_i, decode(pattern), subjects)
  $stdout.write("#{id}\t#{fields.join("\t")}\n")
end
