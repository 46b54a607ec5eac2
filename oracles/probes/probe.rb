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

def build_line
  offsets = decode("c3a9").size == 1 ? "characters" : "bytes"
  tables = letter?(0x3042) ? "unicode" : "ascii"
  unicode, = LETTERS.find { |_, code_point| letter?(code_point) }
  line = "build\tversion=#{RUBY_ENGINE_VERSION}\toffsets=#{offsets}\ttables=#{tables}"
  unicode ? "#{line}\tunicode=#{unicode}" : line
end

def describe(error)
  "#{error.class} #{error.message.unpack("H*")[0]}"
end

def span(match, group)
  "#{match.begin(group) || -1},#{match.end(group) || -1}"
end

def search(regexp, subject, start, all)
  spans = []
  if all
    return "unsupported" unless start == 0 # scan takes no offset
    subject.scan(regexp) { spans << span(Regexp.last_match, 0) }
  elsif (match = regexp.match(subject, start))
    match.size.times { |group| spans << span(match, group) }
  end
  spans.empty? ? "-" : spans.join(",")
rescue NoMemoryError, SystemStackError
  "limit"
rescue StandardError => error
  "error #{describe(error)}"
end

def answer(flags, start, pattern, subjects)
  regexp = Regexp.new(pattern, flags.inject(0) { |options, flag| options | (OPTIONS[flag] || 0) })
  subjects.map { |subject| search(regexp, decode(subject), start, flags.include?("all")) }
rescue NoMemoryError, SystemStackError
  subjects.map { "limit" }
rescue StandardError => error
  ["refused #{describe(error)}"]
end

$stdout.sync = true
$stdout.write("#{build_line}\n")
while (line = $stdin.gets)
  id, flags, start, pattern, *subjects = line.chomp.split("\t", -1)
  fields = answer(flags.split(","), start.to_i, decode(pattern), subjects)
  $stdout.write("#{id}\t#{fields.join("\t")}\n")
end
