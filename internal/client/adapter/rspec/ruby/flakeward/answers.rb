# frozen_string_literal: true

module FlakewardAdapter
  # Reads what flakeward writes.
  module Answers
    PATIENCE_SECONDS = 10
    PAUSE_SECONDS = 0.002
    STRING = /"(?:[^"\\]|\\.)*"/.freeze
    ESCAPES = { 'b' => "\b", 'f' => "\f", 'n' => "\n", 'r' => "\r", 't' => "\t" }.freeze

    module_function

    # Pauses are counted because a suite may have frozen the clock.
    # @param file [File]
    # @return [Hash{String => String}, nil] the next answer, if it comes in time
    def await(file)
      line = ''.b
      (PATIENCE_SECONDS / PAUSE_SECONDS).to_i.times do
        return objects(line).first if (line << file.read).end_with?("\n")

        SLEEP.call(PAUSE_SECONDS)
      end
      nil
    end

    # @param json [String] flat objects, as flakeward writes them
    # @return [Array<Hash{String => String}>] their fields, with true and false as words
    def objects(json)
      Text.utf8(json).scan(/\{(?:#{STRING}|[^"}])*\}/o).map do |object|
        object.scan(/"(\w+)":\s*(#{STRING}|\w+)/o).to_h.transform_values { |value| unquote(value) }
      end
    end

    # @param value [String] a JSON string, or a bare word
    # @return [String]
    def unquote(value)
      value.delete_prefix('"').delete_suffix('"').gsub(/\\(?:u\h{4}|.)/) do |escape|
        escape.size > 2 ? [escape[2, 4].hex].pack('U') : ESCAPES.fetch(escape[1], escape[1])
      end
    end
  end
end
